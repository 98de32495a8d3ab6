"""Read a record's status, date, deciders and successor in the formats that teams use."""
