"""Events in and out of NATS JetStream."""
