//! The `hardening` argument.

use napi_derive::napi;

use super::bridge::{Arg, Json};
use crate::Result;
use crate::hardening::{self, Hardening};

/// Validates two `hardening` arguments and lays `own` over `inherited`, switch by switch.
#[napi(
    catch_unwind,
    ts_args_type = "request: { inherited?: Hardening; own?: Hardening; beside?: OtherFields }",
    ts_return_type = "HardeningSwitches"
)]
pub fn merge_hardening(request: Arg) -> Result<Json<Hardening>> {
    hardening::merge_hardening(request.request()?).map(Json)
}
