//! Finding an agent, and why it does what it does.
