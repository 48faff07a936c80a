//! What the two protocols share.

use std::time::Duration;

/// The most that one frame carries.
pub const CHUNK_BYTES: usize = 32 << 10;
/// Load balancers in front of API servers drop a connection that has been idle for a minute.
pub const KEEP_ALIVE: Duration = Duration::from_secs(20);

/// Why a tunnel ended before its time.
pub enum Break {
    /// The client went away, which is no failure.
    Client,
    /// The kubelet said why. It speaks of the pod's port, and sees no credential.
    Refused(String),
    /// The connection to the API server broke.
    Lost,
}
