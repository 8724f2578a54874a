; The Windows installer, for one user and without an administrator. products.py gives the values in ${CAPITALS}.

; Debian's NSIS can make a 64-bit installer, which 64-bit Wine can run. NSIS for Windows makes 32-bit ones only.
!if /FileExists "${NSISDIR}/Stubs/${COMPRESSOR}-amd64-unicode"
    Target amd64-unicode
!else
    Target x86-unicode
!endif
SetCompressor ${COMPRESSOR}

!include FileFunc.nsh
!include MUI2.nsh
!include WinVer.nsh
!include x64.nsh

!define PROGRAM "$INSTDIR\crestline-gui.exe"
!define LISTING "Software\Microsoft\Windows\CurrentVersion\Uninstall\Crestline"
!define FILE_TYPE "Crestline.Project"

Name "Crestline ${VERSION}"
OutFile "${OUTPUT}"
BrandingText "Crestline"
RequestExecutionLevel user
ManifestDPIAware true
InstallDir "$LOCALAPPDATA\Programs\Crestline"
InstallDirRegKey HKCU "${LISTING}" InstallLocation

!define MUI_ICON "${ICON}"
!define MUI_UNICON "${ICON}"
!define MUI_FINISHPAGE_RUN "${PROGRAM}"
!define MUI_UNCONFIRMPAGE_TEXT_TOP "$(Kept)"
!insertmacro MUI_PAGE_DIRECTORY
!insertmacro MUI_PAGE_INSTFILES
!insertmacro MUI_PAGE_FINISH
!insertmacro MUI_UNPAGE_CONFIRM
!insertmacro MUI_UNPAGE_INSTFILES

; The language follows that of Windows.
!insertmacro MUI_LANGUAGE English
!insertmacro MUI_LANGUAGE SimpChinese
!macro Text NAME ENGLISH CHINESE
    LangString ${NAME} ${LANG_ENGLISH} "${ENGLISH}"
    LangString ${NAME} ${LANG_SIMPCHINESE} "${CHINESE}"
!macroend
!insertmacro Text Project "Crestline project" "Crestline 项目"
!insertmacro Text Kept "Crestline will be removed. Your projects, reports and settings are kept." \
    "即将卸载 Crestline。您的项目、报告和设置都会保留。"
!insertmacro Text Running "Crestline is running. Save your work, close it and choose Retry." \
    "Crestline 正在运行。请保存并关闭后单击“重试”。"
!insertmacro Text TooOld "Crestline needs 64-bit Windows 10, version 1809 or later." \
    "Crestline 需要 64 位 Windows 10 1809 或更高版本。"
!insertmacro Text Locked "You cannot write to $INSTDIR. Choose a folder of your own." \
    "无法写入 $INSTDIR，请选择您有写入权限的文件夹。"

VIProductVersion "${VERSION}.0"
VIAddVersionKey /LANG=0 ProductName "Crestline"
VIAddVersionKey /LANG=0 FileDescription "Crestline Setup"
VIAddVersionKey /LANG=0 FileVersion "${VERSION}"
VIAddVersionKey /LANG=0 LegalCopyright ""

; A running program cannot be opened for writing.
!macro WaitUntilClosed FILE
    ${DoWhile} ${FileExists} "${FILE}"
        ClearErrors
        FileOpen $1 "${FILE}" a
        ${IfNot} ${Errors}
            FileClose $1
            ${Break}
        ${EndIf}
        MessageBox MB_RETRYCANCEL|MB_ICONEXCLAMATION "$(Running)" /SD IDCANCEL IDRETRY +2
        Abort
    ${Loop}
!macroend

!macro Refuse TEXT
    MessageBox MB_ICONSTOP "${TEXT}" /SD IDOK
    Abort
!macroend

Section
    ${IfNot} ${RunningX64}
    ${OrIfNot} ${AtLeastWin10}
    ${OrIfNot} ${AtLeastBuild} 17763 ; version 1809, the first on which Qt starts
        !insertmacro Refuse "$(TooOld)"
    ${EndIf}
    CreateDirectory "$INSTDIR"
    ClearErrors
    GetTempFileName $0 "$INSTDIR"
    ${If} ${Errors}
        !insertmacro Refuse "$(Locked)"
    ${EndIf}
    Delete "$0"

    ; An upgrade first removes the earlier version's files, so that no stale library is loaded.
    ReadRegStr $0 HKCU "${LISTING}" InstallLocation
    ${If} $0 != ""
    ${AndIf} ${FileExists} "$0\uninstall.exe"
        !insertmacro WaitUntilClosed "$0\crestline-gui.exe"
        !insertmacro WaitUntilClosed "$0\crestline.exe"
        ExecWait '"$0\uninstall.exe" /S _?=$0'
        Delete "$0\uninstall.exe"
        RMDir "$0"
    ${EndIf}

    ; The uninstaller comes first, so that an installation that was broken off can be removed.
    SetOutPath "$INSTDIR"
    WriteUninstaller "$INSTDIR\uninstall.exe"
    WriteRegStr HKCU "${LISTING}" DisplayName "Crestline"
    WriteRegStr HKCU "${LISTING}" DisplayVersion "${VERSION}"
    WriteRegStr HKCU "${LISTING}" DisplayIcon "${PROGRAM}"
    WriteRegStr HKCU "${LISTING}" InstallLocation "$INSTDIR"
    WriteRegStr HKCU "${LISTING}" UninstallString '"$INSTDIR\uninstall.exe"'
    WriteRegStr HKCU "${LISTING}" QuietUninstallString '"$INSTDIR\uninstall.exe" /S'
    WriteRegDWORD HKCU "${LISTING}" NoModify 1
    WriteRegDWORD HKCU "${LISTING}" NoRepair 1
    SectionGetSize 0 $0
    WriteRegDWORD HKCU "${LISTING}" EstimatedSize $0

    File /r "${FILES}"

    ; The shortcut starts in Documents, where a project belongs.
    StrCpy $OUTDIR "$DOCUMENTS"
    CreateShortcut "$SMPROGRAMS\Crestline.lnk" "${PROGRAM}"
    WriteRegStr HKCU "Software\Classes\.crestline" "" "${FILE_TYPE}"
    WriteRegStr HKCU "Software\Classes\${FILE_TYPE}" "" "$(Project)"
    WriteRegStr HKCU "Software\Classes\${FILE_TYPE}\DefaultIcon" "" '"${PROGRAM}",0'
    WriteRegStr HKCU "Software\Classes\${FILE_TYPE}\shell\open\command" "" '"${PROGRAM}" "%1"'
    ${RefreshShellIcons}
SectionEnd

Section Uninstall
    !insertmacro WaitUntilClosed "${PROGRAM}"
    !insertmacro WaitUntilClosed "$INSTDIR\crestline.exe"
    !include "${REMOVAL}"
    Delete "$INSTDIR\uninstall.exe"
    RMDir "$INSTDIR"

    Delete "$SMPROGRAMS\Crestline.lnk"
    DeleteRegKey HKCU "Software\Classes\.crestline"
    DeleteRegKey HKCU "Software\Classes\${FILE_TYPE}"
    DeleteRegKey HKCU "${LISTING}"
    ${RefreshShellIcons}
SectionEnd
