"""What the TNM classification says: which scheme a tumour has, and that scheme's categories and stage groups."""
