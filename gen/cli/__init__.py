"""Makes the parser, help, man pages and completion of weir from spec/commands.txt."""
