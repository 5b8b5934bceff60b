ROUTES = {
    "rankings:list": {"GET": "analyst", "POST": "analyst"},
    "rankings:ranking": {"GET": "analyst", "POST": "analyst"},
    "rankings:delete": {"GET": "analyst", "POST": "analyst"},
    "rankings:api-detectors": {"GET": "analyst"},
    "rankings:api-list": {"GET": "analyst", "POST": "analyst"},
    "rankings:api-ranking": {"GET": "analyst", "DELETE": "analyst"},
    "rankings:api-items": {"GET": "analyst", "POST": "analyst"},
    "rankings:api-download": {"GET": "analyst"},
}
