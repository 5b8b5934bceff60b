"""What is known of tumours: their sites, codes, TNM and stages, and how registries code the rest."""
