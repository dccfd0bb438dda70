//! The views of a finite board: which suit which problem, and how large a board each takes.
