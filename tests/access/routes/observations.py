ROUTES = {
    "observations:ranges": {"GET": "analyst"},
    "observations:ranges-edit": {"GET": "analyst", "POST": "analyst"},
    "observations:api-accepted-ranges": {"GET": "analyst", "PUT": "analyst", "DELETE": "analyst"},
    "observations:experiment": {"GET": "analyst", "POST": "analyst"},
    "observations:experiment-delete": {"POST": "analyst"},
    "observations:api-ranges": {"GET": "analyst"},
    "observations:api-experiment": {"GET": "analyst", "POST": "analyst", "DELETE": "analyst"},
    "observations:api-experiment-results": {"GET": "analyst"},
}
