"""The four moves: a `ProjectState` in, a typed result out, and no database."""
