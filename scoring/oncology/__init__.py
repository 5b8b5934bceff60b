"""What is known of tumours: their sites, and the codes that registries use for them."""
