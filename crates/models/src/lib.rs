//! countersign-models
