"""Which imputer least disturbs a model trained afterwards (Cappiello, Cerutti, Sancricca and Zanelli, 2023)."""
