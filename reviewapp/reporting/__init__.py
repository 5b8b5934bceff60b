"""Read-only SQL views for analysts and their reporting tools, as docs/sql.md describes them."""
