"""Text as missing values, numbers, dates and codes, and which column plays which role, for every kind."""
