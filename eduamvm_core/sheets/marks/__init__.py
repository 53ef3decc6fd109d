"""The column `Estimated`, in which each row of a saved file says which of its cells are estimates."""
