"""Knowledge components: the rules that find them, and the lines on which a program shows each."""
