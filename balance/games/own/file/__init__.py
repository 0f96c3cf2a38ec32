"""What a designer's file declares: its settings, its sheets, and the designs that they allow."""
