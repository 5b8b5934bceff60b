ROUTES = {
    "audit:log": {"GET": "admin", "POST": "admin"},
    "audit:download": {"GET": "admin", "POST": "admin"},
    "audit:api-log": {"GET": "admin", "POST": "admin"},
    "audit:api-download": {"GET": "admin", "POST": "admin"},
}
