//! What a scenario shows as it opens.
