//! Maps that madding does not read, and how it tells formats apart.
