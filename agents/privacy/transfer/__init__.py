"""Moving in and out: imports from lists, spreadsheets and backups, and exports."""
