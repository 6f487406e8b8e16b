//! What encloses a field or a value.

use crate::schema::{Field, ID, Mode, Presence, Sdk, Type};

#[derive(Clone, Copy)]
pub struct Around {
    pub sdk: Sdk,
    /// The number of enclosing fields.
    pub depth: usize,
    /// The least mode that a field here can have.
    pub mode: Mode,
    pub in_set: bool,
    pub in_collection: bool,
    pub in_computed: bool,
    pub in_computed_only: bool,
    pub in_write_only: bool,
    /// In a value: inside a long collection, where another would make the case huge.
    pub in_long: bool,
    /// Text here must never show in plain outputs.
    pub hidden: bool,
}

impl Around {
    pub fn root(sdk: Sdk) -> Self {
        Self {
            sdk,
            depth: 0,
            mode: Mode::Block,
            in_set: false,
            in_collection: false,
            in_computed: false,
            in_computed_only: false,
            in_write_only: false,
            in_long: false,
            hidden: false,
        }
    }

    /// What encloses the field's value, and any fields in it.
    pub fn inside(self, field: &Field) -> Self {
        let mut layers = std::iter::successors(Some(&field.ty), |ty| ty.element());
        Self {
            sdk: self.sdk,
            depth: self.depth + 1,
            mode: field.mode_inside(self.sdk),
            in_set: self.in_set || layers.any(|ty| matches!(ty, Type::Set(_))),
            in_collection: self.in_collection || field.ty.element().is_some(),
            in_computed: self.in_computed || field.is_computed(),
            in_computed_only: self.in_computed_only || field.presence == Presence::Computed,
            in_write_only: self.in_write_only || field.write_only,
            in_long: self.in_long,
            hidden: self.hidden || field.sensitive || field.write_only,
        }
    }

    pub fn is_framework(self) -> bool {
        self.sdk == Sdk::Framework
    }

    /// The resource's own ID is the provider's business: no config or ordinary write sets it.
    pub fn is_resource_id(self, field: &Field) -> bool {
        self.depth == 0 && field.name == ID
    }

    pub fn may_configure(self, field: &Field) -> bool {
        field.presence.is_settable() && !self.is_resource_id(field)
    }

    /// Whether SDKv2 panics on a non-empty map of this element type here, even under Terraform.
    pub fn map_panics(self, element: &Type) -> bool {
        !self.is_framework() && (!element.is_scalar() || self.in_set && *element == Type::Bool)
    }
}
