"""What the three screens share: the frame, the row list, dialogs and calls to the engine."""
