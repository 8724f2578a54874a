#!/bin/sh
# Adds the Crestline in this folder to your menu and to ~/.local/bin; --remove takes it out again.
# The folder stays where it is, and no project is touched.
set -eu
here=$(cd "$(dirname "$0")" && pwd)
data=${XDG_DATA_HOME:-$HOME/.local/share}
bin=$HOME/.local/bin
entry=$data/applications/crestline.desktop
icon=$data/icons/hicolor/256x256/apps/crestline.png
type=$data/mime/packages/crestline.xml

case ${1:-} in
"")
    mkdir -p "$bin" "${entry%/*}" "${icon%/*}" "${type%/*}"
    ln -sf "$here/crestline" "$here/crestline-gui" "$bin"
    cat "$here/_internal/crestline_resources/icon.png" >"$icon"
    cat "$here/crestline.xml" >"$type"
    # A desktop entry escapes its command twice: as an argument, then as a string.
    program=$(printf %s "$here/crestline-gui" | sed 's/["`$\\]/\\&/g; s/\\/\\\\/g; s/%/%%/g')
    { grep -v '^Exec=' "$here/crestline.desktop"; printf 'Exec="%s" %%F\n' "$program"; } >"$entry"
    echo "Crestline is in your menu. Keep this folder. / 已将 Crestline 添加到菜单，请保留此文件夹。"
    ;;
--remove)
    rm -f "$bin/crestline" "$bin/crestline-gui" "$entry" "$icon" "$type"
    echo "Crestline is out of your menu. / 已将 Crestline 从菜单中移除。"
    ;;
*)
    echo "Usage: $0 [--remove]" >&2
    exit 2
    ;;
esac
update-mime-database "$data/mime" 2>/dev/null || true
update-desktop-database "$data/applications" 2>/dev/null || true
