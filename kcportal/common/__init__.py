"""What every app uses: errors, command plumbing, tables and the page frame."""
