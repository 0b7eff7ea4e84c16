"""What only the table-creation specification asks for. docs/compatible/table-creation.md has it."""
