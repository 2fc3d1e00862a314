//! Follows names through modules, namespaces and classes.

use super::arithmetic::promoted;
use super::resolve::{Entity, Fact};
use super::types::Typed;
use super::{FileId, Resolver, Scalar, Ty, builtin};
use crate::declare::{self, Item};
use crate::language::Family;

impl Resolver<'_> {
    pub(super) fn imported(&mut self, path: &[String], file: FileId) -> Entity {
        let Some((first, rest)) = path.split_first() else { return Entity::Undeclared };
        let mut entity = match (self.family(), first.as_str(), rest) {
            (Family::Rust, "self", [marker, name]) if marker == "mod" => {
                return Entity::Module(self.index.module_of(file).join(name));
            }
            (Family::Rust, ..) => self.global(first, file),
            (_, "super", _) => self.index.files[file]
                .path
                .parent()
                .map_or(Entity::Undeclared, |it| Entity::Module(it.into())),
            _ => self.index.package(file, first).map_or(Entity::Undeclared, Entity::Module),
        };
        for name in rest {
            entity = self.member(&entity, name, file);
        }
        if entity == Entity::Undeclared { Entity::Value(self.unknown()) } else { entity }
    }

    /// What a name that is no local variable or member stands for.
    pub(super) fn global(&mut self, name: &str, home: FileId) -> Entity {
        let (family, model) = (self.family(), self.model);
        match (family, name) {
            (Family::Rust, "crate") => {
                return self.index.crate_root(home).map_or(Entity::Undeclared, Entity::Module);
            }
            (Family::Rust, "self") => return Entity::Module(self.index.module_of(home)),
            (Family::Rust, "super") => {
                return self.member(&Entity::Module(self.index.module_of(home)), name, home);
            }
            _ => {}
        }
        let builtin = builtin::ty(family, name, model).map(|ty| Entity::Type(ty.into())).or_else(|| {
            let (ty, value) = builtin::c_limit(name, model).filter(|_| family == Family::C)?;
            Some(Entity::Value(Fact::constant(promoted(family, &ty, model)?, Scalar::Int(value))))
        });
        // C before C23 lets a project have a `bool` of its own, and the other languages let it hide any name.
        let may_be_hidden =
            if family == Family::C { name == "bool" && !self.declaring(self.file, name).1 } else { true };
        match (builtin, may_be_hidden) {
            (Some(builtin), false) => builtin,
            (builtin, _) => match self.entity(home, name) {
                Entity::Undeclared if family == Family::C => self.entity(home, &declare::tag(name)),
                Entity::Undeclared => builtin.unwrap_or(Entity::Undeclared),
                entity => entity,
            },
        }
    }

    /// What `base::name` stands for, or in Python `base.name` on a class or a module.
    pub(super) fn member(&mut self, base: &Entity, name: &str, home: FileId) -> Entity {
        match base {
            Entity::Module(module) if name == "super" => {
                module.parent().map_or(Entity::Undeclared, |it| Entity::Module(it.into()))
            }
            Entity::Module(module)
                if self.family() == Family::Python && self.index.has_module(&module.join(name)) =>
            {
                Entity::Module(module.join(name))
            }
            Entity::Module(module) => self
                .index
                .module_file(module, home)
                .map_or(Entity::Undeclared, |file| self.entity(file, name)),
            Entity::Namespace(..) if self.family() == Family::C => self.global(name, home),
            Entity::Namespace(file, owner) => match self.entity(*file, &declare::member(owner, name)) {
                Entity::Undeclared => self.entity(*file, name).presumed(true),
                entity => entity,
            },
            Entity::Type(Typed { ty: Ty::Record(file, owner), presumed, .. }) => {
                self.entity(*file, &declare::member(owner, name)).presumed(*presumed)
            }
            Entity::Type(Typed { ty: ty @ Ty::Enum(closed), .. }) => {
                let own =
                    |member: &String| member[closed.name.len()..].trim_start_matches([':', '.']) == name;
                let position = closed.members.iter().position(own);
                position.map_or(Entity::Undeclared, |at| {
                    Entity::Value(Fact::constant(ty.clone(), Scalar::Int(at as i128)))
                })
            }
            Entity::Type(Typed { ty, .. }) if self.family() == Family::Rust => builtin::limit(ty, name)
                .map_or(Entity::Undeclared, |value| {
                    Entity::Value(Fact::constant(ty.clone(), Scalar::Int(value)))
                }),
            _ => Entity::Undeclared,
        }
    }

    /// What a name stands for inside a C++ class.
    pub(super) fn in_class(&mut self, name: &str, owner: &str, home: FileId) -> Entity {
        let own = self.entity(home, &declare::member(owner, name));
        if own != Entity::Undeclared {
            return own;
        }
        let key = declare::tag(owner);
        let (files, _) = self.declaring(self.file, &key);
        let mut definitions = files.iter().flat_map(|file| &self.index.files[*file].definitions[&key]);
        let is_closed =
            !files.is_empty() && definitions.all(|it| matches!(it.item, Item::Record { inherits: false }));
        let is_namespace = matches!(self.entity(home, owner), Entity::Namespace(..));
        // A base class may have a member of the same name.
        self.global(name, home).presumed(!is_closed && !is_namespace)
    }
}
