ROUTES = {
    "records:rules": {"GET": "analyst"},
    "records:rules-new": {"GET": "analyst", "POST": "analyst"},
    "records:rules-preview": {"POST": "analyst"},
    "records:rules-from-pattern": {"POST": "analyst"},
    "records:rules-switch": {"POST": "analyst"},
    "records:api-rule-switch": {"POST": "analyst"},
    "records:rules-edit": {"GET": "analyst", "POST": "analyst"},
    "records:rules-delete": {"POST": "analyst"},
    "records:api-rules": {"GET": "analyst", "POST": "analyst"},
    "records:api-rule-preview": {"POST": "analyst"},
    "records:api-rule-from-pattern": {"POST": "analyst"},
    "records:api-rule": {"GET": "analyst", "PUT": "analyst", "DELETE": "analyst"},
}
