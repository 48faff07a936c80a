//! Entities in exactly Highstate's types. The difference exists only in TypeScript.

use serde::Serialize;
use ts_rs::TS;

/// An entity as this package gives it out, in exactly Highstate's types: `Exact<Cluster>` can be a unit's
/// output. `T` itself is looser, and is what arguments take. Every `Exact<T>` is a `T`.
#[derive(Debug, Serialize, TS)]
#[serde(transparent)]
#[ts(
    bound = "T: TS",
    type = r#"{
        [Key in keyof T]: unknown extends T[Key]
            ? unknown
            : Key extends keyof ExactMembers
            ? ExactMembers[Key]
            : [Key, T] extends ["metadata", { level: EndpointLevel }]
            ? T[Key] & { "iana.scope"?: "private" | "global" }
            : Exact<T[Key]>
    }"#
)]
pub struct Exact<T>(pub T);

/// The members that Highstate types more strictly than our arguments do, wherever they stand. It types two
/// quirks as required, though a value may lack them. The `files` are a terminal's.
#[derive(TS)]
#[ts(type = r#"{
    $meta: EntityMeta
    quirks: ClusterQuirks & Required<Pick<ClusterQuirks, "tunDevicePolicy" | "externalServiceType">>
    clientAuth: Required<ClientAuth>
    files: Record<string, Exact<FileEntity> & { content: { type: Exclude<FileContent["type"], "remote"> } }>
}"#)]
pub struct ExactMembers;

/// What kind of thing an entity describes, and which one. Highstate derives the entity's id from it.
#[derive(TS)]
#[ts(rename = "EntityMeta", type = r#"Omit<LooseMeta, "type"> & { type: import("./types").VersionedName }"#)]
pub struct ExactMeta;
