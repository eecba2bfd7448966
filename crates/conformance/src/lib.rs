//! Checks AG-UI streams against the protocol.
