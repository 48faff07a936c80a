//! Listing in pages, so that a large cluster is never asked for everything at once.

use std::fmt::Debug;

use kube::api::{Api, ListParams};
use serde::de::DeserializeOwned;

/// The size that kubectl asks for.
const PAGE_SIZE: u32 = 500;

/// What `keep` makes of each object, in the server's order. Only one page of objects is held at a time.
pub async fn list_all<K, T>(
    api: &Api<K>,
    selection: ListParams,
    keep: impl Fn(K) -> Option<T>,
) -> kube::Result<Vec<T>>
where
    K: Clone + Debug + DeserializeOwned,
{
    let mut items = Vec::new();
    let mut params = selection.limit(PAGE_SIZE);
    loop {
        let page = match api.list(&params).await {
            // The snapshot behind the earlier pages has expired.
            Err(kube::Error::Api(status)) if status.code == 410 && params.continue_token.take().is_some() => {
                items.clear();
                continue;
            }
            page => page?,
        };
        items.extend(page.items.into_iter().filter_map(&keep));
        params.continue_token = page.metadata.continue_.filter(|token| !token.is_empty());
        if params.continue_token.is_none() {
            return Ok(items);
        }
    }
}
