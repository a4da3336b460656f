//! Block dominoes solved with all hands shown.
