//! Draughts and dominoes with people: the laws, the terminal and the page.
