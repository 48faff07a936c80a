//! Listing in pages, so that a large cluster is never asked for everything at once.

use std::fmt::Debug;

use kube::api::{Api, ListParams};
use serde::de::DeserializeOwned;

/// The size that kubectl asks for.
const PAGE_SIZE: u32 = 500;

/// What `keep` makes of each object, in the server's order. Only one page of objects is held at a time.
pub async fn list_all<K, T>(api: Api<K>, keep: impl Fn(&K) -> T) -> kube::Result<Vec<T>>
where
    K: Clone + Debug + DeserializeOwned,
{
    let mut kept = Vec::new();
    let mut params = ListParams::default().limit(PAGE_SIZE);
    loop {
        let page = api.list(&params).await?;
        kept.extend(page.items.iter().map(&keep));
        params.continue_token = page.metadata.continue_.filter(|token| !token.is_empty());
        if params.continue_token.is_none() {
            return Ok(kept);
        }
    }
}
