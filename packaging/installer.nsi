; The Windows installer: for one user, so it needs no administrator. release/windows.py defines the names in capitals.

Target ${TARGET}
SetCompressor /SOLID lzma
SetCompressorDictSize 32 ; the two programs hold the same archive, which this is large enough to notice
RequestExecutionLevel user
ManifestDPIAware true
AllowSkipFiles off

!include MUI2.nsh
!include FileFunc.nsh
!include WinVer.nsh
!include x64.nsh
!include "${CONTENTS}"

!define ENTRY "Software\Microsoft\Windows\CurrentVersion\Uninstall\${NAME}"
!define CLASSES "Software\Classes"
!define PROGRAM "$INSTDIR\${WINDOW}.exe"
!define UNINSTALLER "uninstall-${COMMAND}.exe"
; Exit codes, after NSIS's own 1 and 2.
!define STILL_OPEN 3
!define CANNOT_WRITE 4
!define OLD_WINDOWS 5

Name "${NAME}"
OutFile "${OUTPUT}"
InstallDir "$LOCALAPPDATA\Programs\${NAME}"
InstallDirRegKey HKCU "${ENTRY}" InstallLocation
BrandingText "${NAME} ${VERSION}"

!define MUI_ICON "${ICON}"
!define MUI_UNICON "${ICON}"
!define MUI_WELCOMEFINISHPAGE_BITMAP "${SIDE_PICTURE}"
!define MUI_LANGDLL_ALLLANGUAGES
!define MUI_LANGDLL_ALWAYSSHOW
!define MUI_LANGDLL_WINDOWTITLE "${NAME}"
!define MUI_LANGDLL_INFO "Choose a language.$\nPilih bahasa."
!define MUI_LANGDLL_REGISTRY_ROOT HKCU
!define MUI_LANGDLL_REGISTRY_KEY "${ENTRY}"
!define MUI_LANGDLL_REGISTRY_VALUENAME InstallerLanguage
!define MUI_WELCOMEPAGE_TEXT "$(Welcome)"
!define MUI_FINISHPAGE_RUN "${PROGRAM}"
!define MUI_UNCONFIRMPAGE_TEXT_TOP "$(Farewell)"

!insertmacro MUI_PAGE_WELCOME
!insertmacro MUI_PAGE_DIRECTORY
!insertmacro MUI_PAGE_INSTFILES
!insertmacro MUI_PAGE_FINISH
!insertmacro MUI_UNPAGE_CONFIRM
!insertmacro MUI_UNPAGE_INSTFILES
!insertmacro MUI_LANGUAGE English
!insertmacro MUI_LANGUAGE Indonesian
!insertmacro MUI_RESERVEFILE_LANGDLL
ReserveFile /plugin System.dll

!macro Sentence name english indonesian
  LangString ${name} ${LANG_ENGLISH} "${english}"
  LangString ${name} ${LANG_INDONESIAN} "${indonesian}"
!macroend
!insertmacro Sentence Welcome \
  "${NAME} fills the gaps in a spreadsheet of scholarship applicants.$\n$\nIt is installed for you alone, and needs neither administrator rights nor the internet." \
  "${NAME} mengisi sel kosong pada lembar kerja pendaftar beasiswa.$\n$\nProgram ini dipasang hanya untuk Anda, dan tidak memerlukan hak administrator maupun internet."
!insertmacro Sentence Farewell \
  "${NAME} will be removed from this folder. Your spreadsheets, projects and settings will stay." \
  "${NAME} akan dihapus dari folder ini. Lembar kerja, proyek, dan pengaturan Anda tetap ada."
!insertmacro Sentence StillOpen \
  "${NAME} is open. Save your work and close it, then try again." \
  "${NAME} masih terbuka. Simpan pekerjaan Anda dan tutup programnya, lalu coba lagi."
!insertmacro Sentence CannotWrite \
  "Nothing can be saved in $INSTDIR. Start again and choose another folder." \
  "Tidak ada yang dapat disimpan di $INSTDIR. Mulai lagi dan pilih folder lain."
!insertmacro Sentence OldWindows \
  "${NAME} needs 64-bit Windows 10 (version 1809) or later." \
  "${NAME} memerlukan Windows 10 64-bit (versi 1809) atau yang lebih baru."
!insertmacro Sentence Project "${NAME} project" "Proyek ${NAME}"
!insertmacro Sentence Spreadsheet "Spreadsheet" "Lembar kerja"

VIProductVersion "${VERSION}.0"
VIAddVersionKey ProductName "${NAME}"
VIAddVersionKey ProductVersion "${VERSION}"
VIAddVersionKey FileVersion "${VERSION}"
VIAddVersionKey FileDescription "${NAME} Setup"
VIAddVersionKey LegalCopyright ""

!macro Refuse reason code
  MessageBox MB_OK|MB_ICONSTOP "${reason}" /SD IDOK
  SetErrorLevel ${code}
  Quit
!macroend

; Windows lets nobody write to a program that is running.
!macro WaitForProgram path
  ${DoWhile} ${FileExists} "${path}"
    ClearErrors
    FileOpen $0 "${path}" a
    ${IfNot} ${Errors}
      FileClose $0
      ${Break}
    ${EndIf}
    ${If} ${Cmd} `MessageBox MB_RETRYCANCEL|MB_ICONEXCLAMATION "$(StillOpen)" /SD IDCANCEL IDCANCEL`
      SetErrorLevel ${STILL_OPEN}
      Quit
    ${EndIf}
  ${Loop}
!macroend

!macro WaitUntilClosed folder
  !insertmacro WaitForProgram "${folder}\${WINDOW}.exe"
  !insertmacro WaitForProgram "${folder}\${COMMAND}.exe"
!macroend

; An earlier version's uninstaller knows which files were its own. With _?= it runs in place, and can be waited for.
!macro RemoveEarlier folder
  ${If} ${FileExists} "${folder}\${UNINSTALLER}"
    ExecWait '"${folder}\${UNINSTALLER}" /S _?=${folder}'
    Delete "${folder}\${UNINSTALLER}"
    RMDir "${folder}"
  ${EndIf}
!macroend

!macro AddType type
  WriteRegStr HKCU "${CLASSES}\${NAME}.${type}" "" "$(${type})"
  WriteRegStr HKCU "${CLASSES}\${NAME}.${type}\DefaultIcon" "" "${PROGRAM},0"
  WriteRegStr HKCU "${CLASSES}\${NAME}.${type}\shell\open\command" "" '"${PROGRAM}" "%1"'
!macroend

; Under "Open with" only: a double click still opens Excel.
!macro OfferFor suffix
  WriteRegStr HKCU "${CLASSES}\${suffix}\OpenWithProgids" "${NAME}.Spreadsheet" ""
!macroend

!macro WithdrawFrom suffix
  DeleteRegValue HKCU "${CLASSES}\${suffix}\OpenWithProgids" "${NAME}.Spreadsheet"
  DeleteRegKey /ifempty HKCU "${CLASSES}\${suffix}\OpenWithProgids"
  DeleteRegKey /ifempty HKCU "${CLASSES}\${suffix}"
!macroend

!macro TellExplorer
  System::Call "shell32::SHChangeNotify(i 0x08000000, i 0, p 0, p 0)" ; SHCNE_ASSOCCHANGED
!macroend

Function .onInit
  !insertmacro MUI_LANGDLL_DISPLAY
  ${IfNot} ${RunningX64}
  ${OrIfNot} ${AtLeastBuild} 17763
    !insertmacro Refuse "$(OldWindows)" ${OLD_WINDOWS}
  ${EndIf}
FunctionEnd

Section
  ; Every reason to refuse comes before the earlier version is touched.
  ClearErrors
  CreateDirectory "$INSTDIR"
  GetTempFileName $0 "$INSTDIR"
  ${If} ${Errors}
    !insertmacro Refuse "$(CannotWrite)" ${CANNOT_WRITE}
  ${EndIf}
  Delete $0
  ReadRegStr $1 HKCU "${ENTRY}" InstallLocation
  ${If} $1 == ""
    StrCpy $1 $INSTDIR
  ${EndIf}
  !insertmacro WaitUntilClosed $1
  !insertmacro WaitUntilClosed $INSTDIR
  !insertmacro RemoveEarlier $1
  !insertmacro RemoveEarlier $INSTDIR

  SetOutPath "$INSTDIR"
  WriteUninstaller "$INSTDIR\${UNINSTALLER}" ; first, so that an interrupted installation can be cleared away too
  File /r "${FOLDER}\*"
  CreateShortcut "$SMPROGRAMS\${NAME}.lnk" "${PROGRAM}"

  !insertmacro AddType Project
  !insertmacro AddType Spreadsheet
  WriteRegStr HKCU "${CLASSES}\${PROJECT}" "" "${NAME}.Project"
  !insertmacro ForSpreadsheets OfferFor
  !insertmacro TellExplorer

  WriteRegStr HKCU "${ENTRY}" DisplayName "${NAME}"
  WriteRegStr HKCU "${ENTRY}" DisplayVersion "${VERSION}"
  WriteRegStr HKCU "${ENTRY}" DisplayIcon "${PROGRAM},0"
  WriteRegStr HKCU "${ENTRY}" InstallLocation "$INSTDIR"
  WriteRegStr HKCU "${ENTRY}" UninstallString '"$INSTDIR\${UNINSTALLER}"'
  WriteRegStr HKCU "${ENTRY}" QuietUninstallString '"$INSTDIR\${UNINSTALLER}" /S'
  WriteRegDWORD HKCU "${ENTRY}" NoModify 1
  WriteRegDWORD HKCU "${ENTRY}" NoRepair 1
  SectionGetSize 0 $0
  WriteRegDWORD HKCU "${ENTRY}" EstimatedSize $0
SectionEnd

Function un.onInit
  !insertmacro MUI_UNGETLANGUAGE
FunctionEnd

Section Uninstall
  !insertmacro WaitUntilClosed $INSTDIR
  !insertmacro RemoveFiles
  Delete "$INSTDIR\${UNINSTALLER}"
  RMDir "$INSTDIR" ; only if empty
  Delete "$SMPROGRAMS\${NAME}.lnk"

  DeleteRegKey HKCU "${CLASSES}\${NAME}.Project"
  DeleteRegKey HKCU "${CLASSES}\${NAME}.Spreadsheet"
  DeleteRegKey HKCU "${CLASSES}\${PROJECT}"
  !insertmacro ForSpreadsheets WithdrawFrom
  !insertmacro TellExplorer
  DeleteRegKey HKCU "${ENTRY}"
SectionEnd
