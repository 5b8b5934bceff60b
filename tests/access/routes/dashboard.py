PAGES = ["results", "accuracy", "overlap", "shift", "variables", "agreement", "report"]
PAGES += ["quality", "quality-drift", "planner"]
ENDPOINTS = ["api-results", "api-quality", "api-drift", "api-waiting", "api-planner"]

ROUTES = {f"dashboard:{name}": {"GET": "analyst"} for name in PAGES + ENDPOINTS}
ROUTES["dashboard:waiting"] = {"GET": "admin analyst"}
