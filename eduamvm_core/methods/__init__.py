"""The filling methods: one file each, behind the contract in `contract.py`, listed in `registry.py`."""
