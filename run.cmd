@echo off
rem Runs a command in this project's private environment, which it makes on first use:
rem   .\run.cmd balance tune elemental --trials 500
rem It needs only Python 3.11 or later. Set PYTHON to choose which.
setlocal DisableDelayedExpansion
if "%~1"=="" goto usage
set "VIRTUAL_ENV=%~dp0.venv"

if not exist "%VIRTUAL_ENV%\Scripts\python.exe" goto find_python
"%VIRTUAL_ENV%\Scripts\python.exe" -IS "%~dp0tools\set_up.py" --check
if %ERRORLEVEL%==0 goto ready

:find_python
rem The test has no angle bracket, which cmd might take for a redirection.
rem Where none is installed, "python" is a link to the Microsoft Store, which fails this test.
set "IS_RECENT=import sys; sys.exit(sys.hexversion in range(0x030B0000))"
set "FOUND="
if defined PYTHON call :try "%PYTHON:"=%"
for %%p in (py python python3) do if not defined FOUND call :try %%p
if not defined FOUND goto no_python
call "%FOUND%" "%~dp0tools\set_up.py"
if not %ERRORLEVEL%==0 exit /b 1

:ready
set "PATH=%VIRTUAL_ENV%\Scripts;%PATH%"
%*
exit /b %ERRORLEVEL%

:try
rem With "call", since some installers make python a batch file.
call "%~1" -c "%IS_RECENT%" >nul 2>nul
if %ERRORLEVEL%==0 set "FOUND=%~1"
exit /b 0

:no_python
echo run: balance needs Python 3.11 or later, and none was found. 1>&2
exit /b 1

:usage
echo usage: .\run.cmd COMMAND [ARGUMENT]...   such as: .\run.cmd balance --help 1>&2
exit /b 2
