//! What a file has beside its contents: its owner, permissions, extended attributes and flags.

pub(super) use system::{copy, is_marked_hidden, losses, may_write, stamp};

#[cfg(unix)]
mod system {
    use std::ffi::{OsStr, OsString};
    use std::fs::{File, Metadata, Permissions};
    use std::io;
    use std::os::unix::fs::{MetadataExt, PermissionsExt, fchown};

    use cap_std::fs::Dir;
    use rustix::fs::{Access, AtFlags, accessat};
    use rustix::process::{getegid, geteuid, getgroups};
    use xattr::FileExt;

    /// What a model wrote must not run with the rights of the file's owner or group.
    const SET_ID: u32 = 0o6000;
    /// These give the old contents rights, or vouch for them.
    const OF_OLD_CONTENTS: [&str; 3] = ["security.capability", "security.evm", "security.ima"];
    const ACCESS_LIST: &str = "system.posix_acl_access";

    /// Changes whenever the file does, and says nothing of its contents.
    pub(in crate::files) fn stamp(file: &Metadata) -> String {
        let times = [file.mtime(), file.mtime_nsec(), file.ctime(), file.ctime_nsec()];
        format!("{} {} {times:?}", file.ino(), file.len())
    }

    #[cfg(target_os = "macos")]
    pub(in crate::files) fn is_marked_hidden(file: &Metadata) -> bool {
        const UF_HIDDEN: u32 = 0x8000;
        std::os::macos::fs::MetadataExt::st_flags(file) & UF_HIDDEN != 0
    }

    #[cfg(not(target_os = "macos"))]
    pub(in crate::files) fn is_marked_hidden(_: &Metadata) -> bool {
        false
    }

    pub(in crate::files) fn may_write(folder: &Dir, name: &OsStr) -> bool {
        accessat(folder, name, Access::WRITE_OK, AtFlags::empty()).is_ok()
    }

    /// All that [`copy`] leaves out.
    pub(in crate::files) fn losses(old: &File, metadata: &Metadata) -> io::Result<Vec<String>> {
        let (user, group) = owner_to_keep(metadata)?;
        let losses = [
            (user.is_none(), "It will belong to you, and not to its present owner."),
            (group.is_none(), "It loses its group, and that group's permissions."),
            (metadata.mode() & SET_ID != 0, "It loses its set-user-ID or set-group-ID bit."),
            (metadata.nlink() > 1, "Its other names (hard links) keep the old contents."),
            (cfg!(target_os = "macos"), "It loses any access list and Finder flags of its own."),
        ];
        let losses = losses.iter().filter(|(is_lost, _)| *is_lost).map(|(_, it)| (*it).to_owned());
        let dropped = names(old)?.into_iter().filter(|name| !is_kept(name, group));
        let dropped = dropped.map(|name| format!("It loses its attribute {}.", name.display()));
        Ok(losses.chain(dropped).collect())
    }

    pub(in crate::files) fn copy(old: &File, metadata: &Metadata, new: &File) -> io::Result<()> {
        let ((user, group), made) = (owner_to_keep(metadata)?, new.metadata()?);
        let (other_user, other_group) =
            (user.filter(|id| *id != made.uid()), group.filter(|id| *id != made.gid()));
        if other_user.or(other_group).is_some() {
            fchown(new, other_user, other_group)?;
        }
        // One that the folder handed down would let in people whom the old file kept out.
        if names(new)?.iter().any(|name| name == ACCESS_LIST) {
            new.remove_xattr(ACCESS_LIST)?;
        }
        for name in names(old)?.into_iter().filter(|name| is_kept(name, group)) {
            let held = new.get_xattr(&name)?;
            if let Some(value) = old.get_xattr(&name)?.filter(|it| Some(it) != held.as_ref()) {
                new.set_xattr(&name, &value)?;
            }
        }
        let dropped = SET_ID | if group.is_some() { 0 } else { 0o070 };
        new.set_permissions(Permissions::from_mode(metadata.mode() & !dropped))?;
        #[cfg(target_os = "linux")]
        copy_flags(old, new)?;
        Ok(())
    }

    /// Those of `chattr`, where the file system has them.
    #[cfg(target_os = "linux")]
    fn copy_flags(old: &File, new: &File) -> io::Result<()> {
        use rustix::fs::{IFlags, ioctl_getflags, ioctl_setflags};
        let chosen =
            IFlags::COMPRESSED | IFlags::NOATIME | IFlags::NOCOW | IFlags::NODUMP | IFlags::SYNC;
        match (ioctl_getflags(old), ioctl_getflags(new)) {
            (Ok(old), Ok(made)) if old & chosen != made & chosen => {
                Ok(ioctl_setflags(new, made.difference(chosen) | old & chosen)?)
            }
            _ => Ok(()),
        }
    }

    /// The file's user and group, where this process may give them to another.
    fn owner_to_keep(file: &Metadata) -> io::Result<(Option<u32>, Option<u32>)> {
        let (me, mut groups) = (geteuid(), getgroups()?.into_iter().chain([getegid()]));
        let is_in_group = groups.any(|group| group.as_raw() == file.gid());
        Ok((
            (me.is_root() || me.as_raw() == file.uid()).then_some(file.uid()),
            (me.is_root() || is_in_group).then_some(file.gid()),
        ))
    }

    /// An access list gives rights to the file's group, whichever that is.
    fn is_kept(name: &OsString, group: Option<u32>) -> bool {
        !OF_OLD_CONTENTS.iter().any(|it| name == it) && (group.is_some() || name != ACCESS_LIST)
    }

    fn names(file: &File) -> io::Result<Vec<OsString>> {
        match file.list_xattr() {
            Err(error) if error.kind() == io::ErrorKind::Unsupported => Ok(Vec::new()),
            names => Ok(names?.collect()),
        }
    }
}

#[cfg(windows)]
mod system {
    use std::fs::{File, Metadata};
    use std::io;
    use std::os::windows::fs::MetadataExt;

    pub(in crate::files) fn stamp(file: &Metadata) -> String {
        format!("{} {} {}", file.creation_time(), file.last_write_time(), file.len())
    }

    pub(in crate::files) fn is_marked_hidden(file: &Metadata) -> bool {
        const FILE_ATTRIBUTE_HIDDEN: u32 = 2;
        file.file_attributes() & FILE_ATTRIBUTE_HIDDEN != 0
    }

    /// Windows itself refuses to replace a file that we may not change.
    pub(in crate::files) fn may_write(_: &cap_std::fs::Dir, _: &std::ffi::OsStr) -> bool {
        true
    }

    pub(in crate::files) fn losses(_: &File, _: &Metadata) -> io::Result<Vec<String>> {
        Ok(vec!["It loses any owner, access list, attributes and extra streams of its own.".into()])
    }

    pub(in crate::files) fn copy(_: &File, _: &Metadata, _: &File) -> io::Result<()> {
        Ok(())
    }
}
