PAGES = ["problems", "delivered", "indicators", "breaks", "quality-reports", "quality-report"]
ENDPOINTS = ["api-overview", "api-problems", "api-indicators", "api-breaks", "api-reporters", "api-quality-report"]
ENDPOINTS += ["api-delivered"]

ROUTES = {f"records:{name}": {"GET": "analyst"} for name in PAGES + ENDPOINTS} | {
    "records:glance": {"GET": "admin analyst"},
    "records:axes": {"POST": "analyst"},
    "records:break": {"POST": "analyst"},
    "records:api-axes": {"GET": "analyst", "PUT": "analyst"},
    "records:api-break": {"PUT": "analyst"},
}
