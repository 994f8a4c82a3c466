//! Asking for values and reading them as one thing, so that nothing can be read that was not loaded.

use std::marker::PhantomData;

use deskhand_base::Result;
use serde::de::DeserializeOwned;

use crate::backend::{Proxy, json};

/// A value that has been asked for. [`Batch::read`](super::Batch::read) gives it.
#[must_use]
pub struct Load<T>(Box<dyn FnOnce() -> Result<T>>);

impl<T> Load<T> {
    pub(crate) fn new(read: impl FnOnce() -> Result<T> + 'static) -> Self {
        Self(Box::new(read))
    }
}

/// One load, or a tuple, list or option of them.
pub trait Loads {
    type Values;
    fn values(self) -> Result<Self::Values>;

    fn then<T>(self, convert: impl FnOnce(Self::Values) -> T + 'static) -> Load<T>
    where
        Self: Sized + 'static,
    {
        Load::new(move || self.values().map(convert))
    }
}

impl<T> Loads for Load<T> {
    type Values = T;

    fn values(self) -> Result<T> {
        (self.0)()
    }
}

impl<L: Loads> Loads for Vec<L> {
    type Values = Vec<L::Values>;

    fn values(self) -> Result<Self::Values> {
        self.into_iter().map(Loads::values).collect()
    }
}

impl<L: Loads> Loads for Option<L> {
    type Values = Option<L::Values>;

    fn values(self) -> Result<Self::Values> {
        self.map(Loads::values).transpose()
    }
}

/// A property of class `C` whose value is a `T`.
pub struct Property<C, T> {
    name: &'static str,
    types: PhantomData<fn(C) -> T>,
}

impl<C, T> Property<C, T> {
    #[doc(hidden)]
    pub const fn new(name: &'static str) -> Self {
        Self { name, types: PhantomData }
    }
}

/// One property of class `C`, or a tuple of them.
pub trait Properties<C>: 'static {
    type Values;
    fn names(&self) -> Vec<&'static str>;
    fn values(&self, object: &Proxy) -> Result<Self::Values>;
}

impl<C: 'static, T: DeserializeOwned + 'static> Properties<C> for Property<C, T> {
    type Values = T;

    fn names(&self) -> Vec<&'static str> {
        vec![self.name]
    }

    fn values(&self, object: &Proxy) -> Result<T> {
        object.scalar(self.name)
    }
}

macro_rules! tuple {
    ($($name:ident $index:tt)+) => {
        impl<$($name: Loads),+> Loads for ($($name,)+) {
            type Values = ($($name::Values,)+);

            fn values(self) -> Result<Self::Values> {
                Ok(($(self.$index.values()?,)+))
            }
        }

        impl<Class, $($name: Properties<Class>),+> Properties<Class> for ($($name,)+) {
            type Values = ($($name::Values,)+);

            fn names(&self) -> Vec<&'static str> {
                [$(self.$index.names()),+].concat()
            }

            fn values(&self, object: &Proxy) -> Result<Self::Values> {
                Ok(($(self.$index.values(object)?,)+))
            }
        }
    };
}

tuple!(A 0 B 1);
tuple!(A 0 B 1 C 2);
tuple!(A 0 B 1 C 2 D 3);
tuple!(A 0 B 1 C 2 D 3 E 4);
tuple!(A 0 B 1 C 2 D 3 E 4 F 5);
tuple!(A 0 B 1 C 2 D 3 E 4 F 5 G 6);

pub trait Class: Sized + 'static {
    fn wrap(proxy: Proxy) -> Self;
    fn proxy(&self) -> &Proxy;

    fn load<P: Properties<Self>>(&self, properties: P) -> Load<P::Values> {
        let proxy = self.proxy().clone();
        proxy.call("load", &[json(properties.names())]);
        Load::new(move || properties.values(&proxy))
    }

    /// office.js keeps each range, with all that was loaded from it or written to it, until the run
    /// ends. This spares one that is new in this batch, and is not used in a later one.
    fn untrack(&self) {
        self.proxy().call("untrack", &[]);
    }
}

#[doc(hidden)]
#[macro_export]
macro_rules! class {
    ($name:ident) => {
        #[derive(Clone)]
        pub struct $name($crate::prelude::Proxy);

        impl $crate::Class for $name {
            fn wrap(proxy: $crate::prelude::Proxy) -> Self {
                Self(proxy)
            }

            fn proxy(&self) -> &$crate::prelude::Proxy {
                &self.0
            }
        }
    };
}

pub trait Collection: Class {
    type Item: Class;

    /// For a class without a property that every version has.
    fn all(&self) -> Load<Vec<Self::Item>> {
        let proxy = self.proxy().clone();
        proxy.call("load", &[json(["items"])]);
        Load::new(move || Ok(proxy.items()?.into_iter().map(Class::wrap).collect()))
    }

    /// Each item with its values. At least one property is named, because naming none loads them all.
    fn items<P: Properties<Self::Item>>(
        &self,
        properties: P,
    ) -> Load<Vec<(Self::Item, P::Values)>> {
        let proxy = self.proxy().clone();
        let names: Vec<String> =
            properties.names().iter().map(|name| format!("items/{name}")).collect();
        proxy.call("load", &[json(names)]);
        Load::new(move || {
            let items = proxy.items()?.into_iter();
            items
                .map(|item| properties.values(&item).map(|values| (Class::wrap(item), values)))
                .collect()
        })
    }
}

/// What an `…OrNullObject` method returns. The object can be had only once it is known to exist.
pub struct OrNull<C>(C);

impl<C: Class> OrNull<C> {
    #[doc(hidden)]
    pub fn new(proxy: Proxy) -> Self {
        Self(C::wrap(proxy))
    }

    /// For one that is known in another way to exist.
    pub fn known(self) -> C {
        self.0
    }

    pub fn load<P: Properties<C>>(self, properties: P) -> Load<Option<(C, P::Values)>> {
        let load = self.0.load(properties);
        Load::new(move || {
            if self.0.proxy().scalar("isNullObject")? {
                Ok(None)
            } else {
                Ok(Some((self.0, load.values()?)))
            }
        })
    }
}
