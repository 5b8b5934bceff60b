ROUTES = {
    "records:relations": {"GET": "analyst"},
    "records:relations-exceptions": {"GET": "analyst"},
    "records:relations-adopt": {"POST": "analyst"},
    "records:relations-switch": {"POST": "analyst"},
    "records:api-relations": {"GET": "analyst"},
    "records:api-relation-exceptions": {"GET": "analyst"},
    "records:api-relation-adopt": {"POST": "analyst"},
    "records:api-relation-switch": {"POST": "analyst"},
}
