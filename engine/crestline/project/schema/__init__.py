"""What a project file may hold, named apart from the code's classes and wording. See docs/projects.md."""

FORMAT = 2
