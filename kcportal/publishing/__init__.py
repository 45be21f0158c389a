"""Pages for students, behind links that instructors make. Nothing about a student is stored."""
