"""Learning platforms, by LTI 1.3. A platform says who someone is; the portal says what they may."""
