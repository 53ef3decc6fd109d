"""The third layer: hide known cells, fill them again, and measure how far off each method is."""
