//! LDtk's levels.
