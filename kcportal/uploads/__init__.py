"""Files that people hand in: kept in the database until they are imported, and read with limits."""
