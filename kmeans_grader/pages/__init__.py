"""What people read: each student's feedback, and the class report."""
