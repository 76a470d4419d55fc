"""What editors measure: daily figures, replay reports and blinded comparisons."""
